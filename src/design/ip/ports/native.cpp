  void set_reset(bool active) { top.reset = active; }

  uint32_t transfer(bool is_write, uint32_t address, uint32_t data) {
    top.request = 1;
    top.write = is_write;
    top.address = address;
    top.write_data = data;
    tick();
    top.request = 0;
    while (!top.ack) tick();
    return top.read_data;
  }
