  void set_reset(bool active) { top.reset = active; }

  uint32_t transfer(bool is_write, uint32_t address, uint32_t data) {
    top.wb_cyc_i = top.wb_stb_i = 1;
    top.wb_we_i = is_write;
    top.wb_adr_i = address;
    top.wb_sel_i = 0xf;
    top.wb_dat_i = data;
    do tick(); while (!top.wb_ack_o);
    const uint32_t answer = top.wb_dat_o;
    tick();
    top.wb_cyc_i = top.wb_stb_i = 0;
    return answer;
  }
