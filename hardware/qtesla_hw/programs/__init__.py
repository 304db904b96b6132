"""Keygen, sign and verify for both schemes, and the assembler that turns them into a ROM."""
