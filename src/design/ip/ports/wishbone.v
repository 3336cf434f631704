  task set_reset(input active);
    reset = active;
  endtask

  task transfer(input is_write, input [21:0] place, input [31:0] data);
    begin
      wb_cyc_i = 1'b1;
      wb_stb_i = 1'b1;
      wb_we_i = is_write;
      wb_adr_i = place;
      wb_sel_i = 4'hf;
      wb_dat_i = data;
      @(negedge clock);
      while (wb_ack_o !== 1'b1) @(negedge clock);
      answer = wb_dat_o;
      if (wb_err_o !== 1'b0) $fatal(1, "FAIL: an error at address %h", place);
      if (!is_write && place == INTERRUPT && irq !== answer[0]) $fatal(1, "FAIL: irq is %b", irq);
      @(negedge clock);
      wb_cyc_i = 1'b0;
      wb_stb_i = 1'b0;
    end
  endtask
