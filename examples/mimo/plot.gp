# Plots what the detector printed to rates.txt, as mimo.svg.
set terminal svg size 640, 380 font "sans-serif,13" background "white"
set output "mimo.svg"
set title "32 x 32 QPSK, 8 runs of 32 sweeps"
set xlabel "signal to noise ratio, dB"
set ylabel "bit error rate"
set logscale y
set grid
set key bottom left
plot "rates.txt" skip 1 using 1:2 with linespoints linewidth 2 pointtype 5 title "linear MMSE", \
     "rates.txt" skip 1 using 1:3 with linespoints linewidth 2 pointtype 7 title "programmable core"
