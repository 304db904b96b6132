// Sends one request to a core's ports again and again, with one flip each time.

struct Beat {
    uint64_t data;
    uint8_t keep, last;
};

// These mirror Ending in campaign.py.
enum Ending : uint8_t { VALID, SAME, OTHER_STATUS, STALLED };

namespace {

// The status is watched for this long after `done`.
constexpr uint64_t LINGER = 32, CHECKPOINT_CYCLES = 128;

struct Run {
    Model& model;
    const Beat* beats;
    uint64_t count, cycle = 0, sent = 0, cycles_done = 0;

    // In cycle 0, which has `start`, the ports still show the last result.
    bool shows_valid() const { return cycle > 0 && model.top.done && model.top.status == 0; }
    bool is_over() const { return cycles_done == LINGER; }

    void step() {
        Vcore& core = model.top;
        const Beat beat = sent < count ? beats[sent] : Beat{};
        core.start = cycle == 0;
        core.operation = 2;
        core.s_axis_tvalid = cycle > 0 && sent < count;
        core.s_axis_tdata = beat.data, core.s_axis_tkeep = beat.keep, core.s_axis_tlast = beat.last;
        sent += core.s_axis_tvalid && core.s_axis_tready;
        core.rootp->__Vtrigprevexpr___TOP__clk__0 = 0;
        core.clk = 1;
        Vcore___024root___eval(core.rootp);
        cycle++;
        cycles_done += core.done;
    }
};

struct Checkpoint {
    State state;
    uint64_t sent, cycles_done;
};

}  // namespace

extern "C" {

// Resets the core and runs a request. Returns whether it was valid, and leaves the core ready.
bool ports_prepare(Model* model, const Beat* beats, uint64_t count) {
    Run idle{*model, beats, 0, 1}, run{*model, beats, count};
    model->top.rst = 1;
    idle.step();
    model->top.rst = 0;
    while (!model->top.ready) idle.step();
    while (!run.is_over()) run.step();
    while (!model->top.ready) idle.step();
    return run.shows_valid();
}

// Returns the cycles of the request without a flip. Each flip's cycle must be among those.
uint64_t ports_trials(Model* model, const Beat* beats, uint64_t count, const Flip* flips, uint64_t trials,
                      Ending* endings) {
    std::vector<Checkpoint> checkpoints;
    Run sound{*model, beats, count};
    for (; !sound.is_over(); sound.step()) {
        if (sound.cycle % CHECKPOINT_CYCLES == 0) checkpoints.push_back({model->save(), sound.sent, sound.cycles_done});
    }
    const uint8_t status = model->top.status;

    auto trial = [&](const Flip& flip) {
        const uint64_t when = flip.cycle;
        const Checkpoint& before = checkpoints[when / CHECKPOINT_CYCLES];
        Run run{*model, beats, count, when - when % CHECKPOINT_CYCLES, before.sent, before.cycles_done};
        model->restore(before.state);
        while (run.cycle < when) run.step();
        model->flip(flip);
        while (!run.shows_valid()) {
            if (run.is_over()) return model->top.status == status ? SAME : OTHER_STATUS;
            if (run.cycle == 2 * sound.cycle) return STALLED;
            run.step();
            if (run.cycle % CHECKPOINT_CYCLES || run.cycle >= sound.cycle) continue;
            // Once the flip has left no trace, the rest is the sound run.
            const Checkpoint& here = checkpoints[run.cycle / CHECKPOINT_CYCLES];
            if (run.sent == here.sent && model->is_at(here.state)) return status ? SAME : VALID;
        }
        return VALID;
    };
    for (uint64_t at = 0; at < trials; at++) endings[at] = trial(flips[at]);
    model->restore(checkpoints[0].state);
    return sound.cycle;
}
}
