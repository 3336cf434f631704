  task set_reset(input active);
    aresetn = !active;
  endtask

  // The core takes a write's address and data in the same cycle.
  task transfer(input is_write, input [21:0] place, input [31:0] data);
    begin
      s_axi_awaddr = {place, 2'b00};
      s_axi_araddr = {place, 2'b00};
      s_axi_wdata = data;
      s_axi_wstrb = 4'hf;
      {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid} = {is_write, is_write, !is_write};
      {s_axi_bready, s_axi_rready} = 2'b11;
      while ((is_write ? s_axi_awready && s_axi_wready : s_axi_arready) !== 1'b1) @(negedge clock);
      @(negedge clock);
      {s_axi_awvalid, s_axi_wvalid, s_axi_arvalid} = 3'b000;
      while ((is_write ? s_axi_bvalid : s_axi_rvalid) !== 1'b1) @(negedge clock);
      answer = s_axi_rdata;
      if ((is_write ? s_axi_bresp : s_axi_rresp) !== 2'b00) $fatal(1, "FAIL: an error at address %h", place);
      if (!is_write && place == INTERRUPT && irq !== answer[0]) $fatal(1, "FAIL: irq is %b", irq);
    end
  endtask
