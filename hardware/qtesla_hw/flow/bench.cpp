// Drives a core's ports for simulator.py. It moves bytes and counts cycles, and computes nothing.

#include <cstdint>
#include <iterator>
#include <memory>
#include <random>
#include <vector>

#include "Vcore.h"
#include "Vcore___024root.h"

void Vcore___024root___eval(Vcore___024root* root);

// These mirror the structures in simulator.py and waveform.py.
struct Beat {
    uint64_t data;
    uint8_t keep, last;
};

struct Request {
    const Beat* input;
    uint64_t input_beats;
    uint64_t operation;
    uint64_t stall_percent, stall_seed;
    uint64_t cycle_limit;
};

struct Reply {
    uint64_t done, status, error, attempts;
    uint64_t cycles, input_beats, output_beats, protocol_faults;
    const Beat* output;  // Valid until the next run.
};

struct Change {
    uint64_t cycle, port, value;
};

struct Bench {
    VerilatedContext context;
    std::unique_ptr<Vcore> core;
    std::vector<Beat> output;
    const bool recording;
    std::vector<Change> changes;
    uint64_t cycle = 0, recorded[18] = {};

    explicit Bench(bool recording) : recording(recording) {
        // RAM has no initial value, and registers must not rely on theirs being zero.
        context.randReset(2);
        context.randSeed(1);
        context.threads(1);
        core = std::make_unique<Vcore>(&context);
        core->clk = core->rst = core->start = 0;
        rest();
        core->eval();
    }

    void rest() {
        core->operation = core->s_axis_tvalid = core->s_axis_tlast = core->s_axis_tkeep = 0;
        core->s_axis_tdata = core->m_axis_tready = 0;
    }

    // No output depends on an input within a cycle, so the outputs can be read before this.
    void tick() {
        if (recording) record();
        // Nothing happens at a falling edge, so it is recorded and not evaluated.
        core->rootp->__Vtrigprevexpr___TOP__clk__0 = 0;
        core->clk = 1;
        Vcore___024root___eval(core->rootp);
    }

    void record() {
        const Vcore& c = *core;
        const uint64_t now[] = {
            c.rst, c.start, c.operation, c.s_axis_tdata, c.s_axis_tkeep, c.s_axis_tlast,
            c.s_axis_tvalid, c.m_axis_tready, c.ready, c.done, c.status, c.error, c.attempts,
            c.s_axis_tready, c.m_axis_tdata, c.m_axis_tkeep, c.m_axis_tlast, c.m_axis_tvalid};
        for (uint64_t port = 0; port < std::size(now); port++) {
            if (now[port] != recorded[port]) changes.push_back({cycle, port, now[port]});
            recorded[port] = now[port];
        }
        cycle++;
    }
};

namespace {

// An AXI4-Stream source and sink that stall at random, and check the core's side of the protocol.
class Streams {
public:
    Streams(Bench& bench, const Request& request, Reply& reply)
        : core(*bench.core), output(bench.output), request(request), reply(reply), random(request.stall_seed) {}

    void before_edge() {
        if (!offering) offer();
        if (offering && core.s_axis_tready) {
            offering = false;
            reply.input_beats++;
        }

        const Beat shown{core.m_axis_tdata, core.m_axis_tkeep, core.m_axis_tlast};
        const bool same =
            shown.data == held.data && shown.keep == held.keep && shown.last == held.last;
        reply.protocol_faults += holding && !(core.m_axis_tvalid && same);
        core.m_axis_tready = !stalls();
        holding = core.m_axis_tvalid && !core.m_axis_tready;
        held = shown;
        if (core.m_axis_tvalid && core.m_axis_tready) output.push_back(shown);
    }

private:
    bool stalls() { return request.stall_percent && random() % 100 < request.stall_percent; }

    void offer() {
        offering = reply.input_beats < request.input_beats && !stalls();
        Beat beat{};
        if (offering) beat = request.input[reply.input_beats];
        else if (request.stall_percent) beat = {random(), uint8_t(random()), uint8_t(random() & 1)};
        core.s_axis_tvalid = offering;
        core.s_axis_tdata = beat.data;
        core.s_axis_tkeep = beat.keep;
        core.s_axis_tlast = beat.last;
    }

    Vcore& core;
    std::vector<Beat>& output;
    const Request& request;
    Reply& reply;
    std::mt19937_64 random;
    bool offering = false, holding = false;
    Beat held{};
};

}  // namespace

extern "C" {

Bench* bench_open(bool recording) { return new Bench(recording); }

void bench_close(Bench* bench) { delete bench; }

void bench_reset(Bench* bench) {
    bench->rest();
    bench->core->rst = 1;
    bench->tick();
    bench->core->rst = 0;
}

// Returns the cycles until `ready`, or the limit.
uint64_t bench_await_ready(Bench* bench, uint64_t limit) {
    uint64_t cycles = 0;
    for (bench->rest(); !bench->core->ready && cycles < limit; cycles++) bench->tick();
    return cycles;
}

// Counts from the cycle of `start` to the one that raises `done`.
void bench_run(Bench* bench, const Request* request, Reply* reply) {
    Vcore& core = *bench->core;
    *reply = {};
    core.operation = request->operation;
    core.start = 1;
    bench->tick();
    core.start = 0;

    bench->output.clear();
    Streams streams(*bench, *request, *reply);
    for (reply->cycles = 1; !core.done && reply->cycles < request->cycle_limit; reply->cycles++) {
        streams.before_edge();
        bench->tick();
    }
    reply->output = bench->output.data();
    reply->output_beats = bench->output.size();
    reply->done = core.done;
    reply->status = core.status;
    reply->error = core.error;
    reply->attempts = core.attempts;

    // After an error the core takes the rest of the request.
    for (uint64_t extra = 0; core.error && extra < request->cycle_limit; extra++) {
        if (reply->input_beats == request->input_beats) break;
        streams.before_edge();
        bench->tick();
    }
}

const Change* bench_changes(Bench* bench, uint64_t* size) {
    bench->record();
    *size = bench->changes.size() * sizeof(Change);
    return bench->changes.data();
}

// Every register and memory of the model, as Verilator lays them out.
const void* bench_state(Bench* bench, uint64_t* size) {
    *size = sizeof *bench->core->rootp;
    return bench->core->rootp;
}
}
