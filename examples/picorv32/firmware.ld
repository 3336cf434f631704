/* Everything lies in one memory, with the first instruction at address 0. */
SECTIONS {
  .text 0 : { *(.reset) *(.text*) }
  .data : { *(.rodata* .srodata* .data* .sdata*) }
  .bss : { *(.sbss* .bss*) }
}
