/* A program that starts at `origin`, which the command line defines. */

SECTIONS
{
    .text origin : { KEEP(*(.vectors)) *(.text*) *(.rodata*) }
    image_bytes = SIZEOF(.text);

    .bss 0x20000000 (NOLOAD) : { bss_start = .; *(.bss*) . = ALIGN(4); bss_end = .; }
    .data : { *(.data*) }
    stack_top = 0x20010000;
}

ASSERT(SIZEOF(.data) == 0, "the start-up code copies no initialised data")
