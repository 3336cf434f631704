  task set_reset(input active);
    reset = active;
  endtask

  task transfer(input is_write, input [21:0] place, input [31:0] data);
    begin
      request = 1'b1;
      write = is_write;
      address = place;
      write_data = data;
      @(negedge clock);
      request = 1'b0;
      while (ack !== 1'b1) @(negedge clock);
      answer = read_data;
    end
  endtask
