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
