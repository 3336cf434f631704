  void set_reset(bool active) { top.aresetn = !active; }

  // The core takes a write's address and data in the same cycle.
  uint32_t transfer(bool is_write, uint32_t address, uint32_t data) {
    top.s_axi_awaddr = top.s_axi_araddr = 4 * address;
    top.s_axi_wdata = data;
    top.s_axi_wstrb = 0xf;
    top.s_axi_awvalid = top.s_axi_wvalid = is_write;
    top.s_axi_arvalid = !is_write;
    top.s_axi_bready = top.s_axi_rready = 1;
    while (!(is_write ? top.s_axi_awready : top.s_axi_arready)) tick();
    tick();
    top.s_axi_awvalid = top.s_axi_wvalid = top.s_axi_arvalid = 0;
    while (!(is_write ? top.s_axi_bvalid : top.s_axi_rvalid)) tick();
    return top.s_axi_rdata;
  }
