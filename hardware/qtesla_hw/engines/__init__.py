"""The coprocessor: two engines, their memory and the sequencer that feeds them."""
