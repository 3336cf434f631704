# Pins of the arty-a7-35t. rx and tx are seen from the FPGA.
set_property PACKAGE_PIN E3 [get_ports oscillator]
set_property IOSTANDARD LVCMOS33 [get_ports oscillator]
set_property PACKAGE_PIN A9 [get_ports rx]
set_property IOSTANDARD LVCMOS33 [get_ports rx]
set_property PULLUP true [get_ports rx]
set_property PACKAGE_PIN D10 [get_ports tx]
set_property IOSTANDARD LVCMOS33 [get_ports tx]
set_property PACKAGE_PIN H5 [get_ports led]
set_property IOSTANDARD LVCMOS33 [get_ports led]

create_clock -name oscillator -period 10.000 [get_ports oscillator]

# The serial line and the LED have no clock.
set_false_path -from [get_ports rx]
set_false_path -to [get_ports {tx led}]

# The bank that configures the chip has 3.3 V. For 1.8 V or less, these are GND and that voltage.
set_property CFGBVS VCCO [current_design]
set_property CONFIG_VOLTAGE 3.3 [current_design]

# These flip-flops synchronise the serial line and the lock of the PLL.
set_property ASYNC_REG TRUE [get_cells -hierarchical -regexp {.*(receiver/metastable|receiver/level|synchroniser)_reg.*}]
