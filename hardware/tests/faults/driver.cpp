// The generated driver on its wrapper. This is its CPU's bus and its DMA engine, and `base` is the bench.

#include <deque>

struct Bench {
    Model& model;
    uint64_t cycle;
    const Flip* flip;
    uint64_t pause;  // Before each access, as when the CPU is interrupted.
    // The reply, in a FIFO that is always ready. Its last packet is not whole yet.
    std::deque<std::vector<uint8_t>> replies{1};

    void tick() {
#if @@has_streams
        Vcore& top = model.top;
        top.m_axis_tready = 1;
        for (int byte = 0; top.m_axis_tvalid && top.m_axis_tkeep >> byte & 1; byte++) {
            replies.back().push_back(top.m_axis_tdata >> 8 * byte);
        }
        if (top.m_axis_tvalid && top.m_axis_tlast) replies.emplace_back();
#endif
        model.top.rootp->__Vtrigprevexpr___TOP__aclk__0 = 0;
        model.top.aclk = 1;
        Vcore___024root___eval(model.top.rootp);
        if (flip && flip->cycle == cycle) model.flip(*flip);
        cycle++;
    }

    // A faulty wrapper may never answer, and the access then reads as zero.
    uint32_t access(bool is_write, uint32_t offset, uint32_t value) {
        Vcore& top = model.top;
        for (uint64_t waited = 0; waited < pause; waited++) tick();
        top.s_axi_awaddr = top.s_axi_araddr = offset, top.s_axi_wdata = value, top.s_axi_wstrb = 15;
        top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_bready = is_write;
        top.s_axi_arvalid = top.s_axi_rready = !is_write;
        bool is_answered = false;
        for (int patience = 16; patience && !is_answered; patience--) {
            const bool is_taken = is_write ? top.s_axi_awready : top.s_axi_arready;
            is_answered = is_write ? top.s_axi_bvalid : top.s_axi_rvalid;
            value = top.s_axi_rdata;
            tick();
            if (is_taken) top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_arvalid = 0;
        }
        top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_arvalid = 0;
        return is_answered ? value : 0;
    }
};

static Bench& bench_at(volatile uint32_t* base) { return *(Bench*)base; }
static thread_local uint64_t most_polls;

#define QTESLA_HW_READ(base, offset) bench_at(base).access(false, offset, 0)
#define QTESLA_HW_WRITE(base, offset, value) bench_at(base).access(true, offset, value)
#define QTESLA_HW_BARRIER()
#define QTESLA_HW_TIMED_OUT(polls) ((polls) > most_polls)

@@driver

#if OWN(HAS_STREAMS)
int @@{core}_send(volatile uint32_t* base, const part* parts, size_t count) {
    Bench& bench = bench_at(base);
    Vcore& top = bench.model.top;
    std::vector<uint8_t> packet;
    for (size_t i = 0; i < count; i++) packet.insert(packet.end(), parts[i].bytes, parts[i].bytes + parts[i].length);
    size_t at = 0;
    do {
        const size_t length = std::min<size_t>(8, packet.size() - at);
        std::copy_n(packet.data() + at, length, reinterpret_cast<uint8_t*>(&top.s_axis_tdata));
        at += length;
        top.s_axis_tkeep = (1 << length) - 1, top.s_axis_tlast = at == packet.size(), top.s_axis_tvalid = 1;
        for (uint64_t waited = 0; !top.s_axis_tready; bench.tick()) {
            if (waited++ > most_polls) return top.s_axis_tvalid = 0, 1;
        }
        bench.tick();
    } while (at < packet.size());
    return top.s_axis_tvalid = 0;
}

int @@{core}_receive(volatile uint32_t* base, uint8_t* bytes, size_t length) {
    Bench& bench = bench_at(base);
    while (bench.replies.size() == 1) bench.tick();
    const std::vector<uint8_t> packet = bench.replies.front();
    bench.replies.pop_front();
    std::copy_n(packet.begin(), std::min(length, packet.size()), bytes);
    return packet.size() != length;
}
#endif

extern "C" {

// Returns a `base` for the driver, once the wrapper has been reset and its core is ready.
Bench* driver_open(Model* model, uint64_t polls) {
    Bench* bench = new Bench{*model};
    most_polls = polls;
    model->top.aresetn = 0;
    bench->tick();
    model->top.aresetn = 1;
    while (!(bench->access(false, OWN(STATUS), 0) & OWN(STATUS_READY))) continue;
    return bench;
}

void driver_pause(Bench* bench, uint64_t cycles) { bench->pause = cycles; }

void driver_close(Bench* bench) { delete bench; }

// Verifies with one flip or none, and then puts everything back as it was.
int driver_trial(Bench* bench, const uint8_t* key, const uint8_t* signature, const @@{core}_message* message,
                 const Flip* flip, uint64_t* cycles) {
    while (!(bench->access(false, OWN(STATUS), 0) & OWN(STATUS_READY))) continue;
    const State before = bench->model.save();
    bench->cycle = 0, bench->flip = flip;
    const int result = @@{core}_verify((volatile uint32_t*)bench, key, signature, message);
    *cycles = bench->cycle, bench->flip = nullptr;
    bench->model.restore(before);
    return result;
}
}
