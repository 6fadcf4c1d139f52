# Speed against threads, as a multiple of the speed of one thread.
stats 'data' index 1:last using 1 name 'X' nooutput
stats 'data' index 1:last using 2 name 'Y' nooutput
set xrange [X_min / 1.05 : X_max * 1.05]
set yrange [Y_min / 1.05 : (Y_max > X_max ? Y_max : X_max) * 1.05]
set logscale xy 2
set xlabel 'threads'
set format y '%gx'
set grid ytics linetype 100
plot x with lines linecolor '#999999' dashtype 2 linewidth 1.5 title 'perfect', \
     for [i = 1:last] 'data' index i using 1:2 with linespoints linetype i title columnheader(1)
