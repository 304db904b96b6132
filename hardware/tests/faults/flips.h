// What both benches share: a model whose state can be saved, and any bit of it flipped.

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "Vcore.h"
#include "Vcore__Syms.h"
#include "Vcore___024root.h"
#include "verilated_syms.h"

void Vcore___024root___eval(Vcore___024root* root);
void Vcore___024root___eval_settle(Vcore___024root* root);

// This mirrors FLIP in campaign.py. A memory's bits count on from row to row.
struct Flip {
    uint64_t store, bit, cycle;
};

using State = std::vector<uint8_t>;

struct Model {
    VerilatedContext context;
    Vcore top{&context};
    std::vector<const VerilatedVar*> stores;
    std::string listing;  // A line for each store: its name, its width and its rows.

    Model() {
        top.eval();
        for (const auto& [scope_name, scope] : *context.scopeNameMap()) {
            if (!scope->varsp()) continue;
            for (const auto& [name, store] : *scope->varsp()) {
                stores.push_back(&store);
                listing += std::string(scope_name) + "." + name + " " + std::to_string(store.entBits()) + " "
                    + std::to_string(store.totalSize() / store.entSize()) + "\n";
            }
        }
    }

    void flip(const Flip& flip) {
        const VerilatedVar& store = *stores[flip.store];
        const uint64_t row = flip.bit / store.entBits(), bit = flip.bit % store.entBits();
        uint8_t& byte = static_cast<uint8_t*>(store.datap())[row * store.entSize() + bit / 8];
        const uint8_t flipped = byte ^= 1 << bit % 8;
        Vcore___024root___eval_settle(top.rootp);
        // If the logic has undone the flip, this is no store, and the trial would show nothing.
        if (byte != flipped) std::abort();
    }

    uint8_t* bytes() { return reinterpret_cast<uint8_t*>(top.rootp->vlSymsp); }
    State save() { return State(bytes(), bytes() + sizeof(Vcore__Syms)); }
    void restore(const State& state) { std::memcpy(bytes(), state.data(), state.size()); }
    bool is_at(const State& state) { return std::memcmp(bytes(), state.data(), state.size()) == 0; }
};

extern "C" {
Model* model_open() { return new Model; }
void model_close(Model* model) { delete model; }
const char* model_stores(Model* model) { return model->listing.c_str(); }
}
