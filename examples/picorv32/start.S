# The processor starts here, at address 0. The stack grows down from the end of the 64 KiB of memory.
  .section .reset, "ax"
  .global _start
_start:
  li sp, 0x10000
  call run
1:
  j 1b
