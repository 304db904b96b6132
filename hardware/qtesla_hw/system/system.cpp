// The system's memories and console, for machine.py. It watches the CPU, and decides nothing.

#include <cstdint>

#include "Vcore.h"

// These mirror the structures in machine.py.
struct Region {
    uint8_t* bytes;
    uint64_t start, size, is_writable;
};

struct Run {
    Region regions[4];
    uint64_t entry, console_address;
    uint8_t* console;
    uint64_t console_room, boot_limit, image_limit;
    uint64_t console_bytes, jumped_at, cycles, trapped;
};

namespace {

// Memory answers in the cycle of the request. An address without any reads as zero.
void serve(Vcore& system, Run& run) {
    system.outside_ready = system.outside_valid;
    system.outside_read = 0;
    if (!system.outside_valid) return;
    if (system.fetching && system.address == run.entry && !run.jumped_at) run.jumped_at = run.cycles;
    if (system.strobes && system.address == run.console_address && run.console_bytes < run.console_room) {
        run.console[run.console_bytes++] = system.written;
    }
    for (Region& region : run.regions) {
        const uint64_t at = system.address - region.start;
        if (at >= region.size) continue;
        for (int byte = 0; byte < 4; byte++) {
            if (region.is_writable && system.strobes >> byte & 1) {
                region.bytes[at + byte] = system.written >> 8 * byte;
            }
            system.outside_read |= uint32_t{region.bytes[at + byte]} << 8 * byte;
        }
    }
}

}  // namespace

extern "C" void system_run(Run* run) {
    VerilatedContext context;
    context.randReset(2);
    context.randSeed(1);
    context.threads(1);
    Vcore system(&context);
    const uint64_t reset_cycles = 4;
    for (; run->cycles < (run->jumped_at ? run->jumped_at + run->image_limit : run->boot_limit); run->cycles++) {
        system.resetn = run->cycles >= reset_cycles;
        if (system.resetn && (run->trapped = system.trap)) break;
        if (system.resetn) serve(system, *run);
        system.clk = 0;
        system.eval();
        system.clk = 1;
        system.eval();
    }
}
