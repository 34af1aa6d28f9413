/* picolibc under qemu-user, which loads each section where it runs and supplies the stack. */
STARTUP(riscv.o)
ENTRY(_start)

SECTIONS {
    . = 0x10000 + SIZEOF_HEADERS;
    .text : { *(.text .text.*) }
    .rodata : { *(.rodata .rodata.* .srodata .srodata.*) }

    . = ALIGN(0x1000);
    .preinit_array : {
        __preinit_array_start = .;
        KEEP(*(.preinit_array))
        __preinit_array_end = .;
    }
    .init_array : {
        __init_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(.init_array))
        __init_array_end = .;
    }
    .fini_array : {
        __fini_array_start = .;
        KEEP(*(SORT_BY_INIT_PRIORITY(.fini_array.*)))
        KEEP(*(.fini_array))
        __fini_array_end = .;
    }
    .data : { *(.data .data.* .sdata .sdata.*) }

    /* The only thread uses the template itself, so that must take room and have no part that is left out. */
    .tdata : { *(.tdata .tdata.* .tbss .tbss.* .tcommon) }
    __tls_base = ADDR(.tdata);

    .bss : {
        . += SIZEOF(.tdata);
        *(.sbss .sbss.* .bss .bss.* COMMON)
        . = ALIGN(16);
        __heap_start = .;
        . += 128M;
        __heap_end = .;
    }
}
