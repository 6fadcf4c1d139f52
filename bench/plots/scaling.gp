# Speed against threads, as a multiple of the speed of one thread.
stats 'data' index 1:last using 1:2 nooutput
set xrange [STATS_min_x / 1.05 : STATS_max_x * 1.05]
set yrange [STATS_min_y / 1.05 : (STATS_max_y > STATS_max_x ? STATS_max_y : STATS_max_x) * 1.05]
set logscale xy 2
set xlabel 'threads'
set format y '%gx'
set grid ytics linetype 100
plot x with lines linecolor '#999999' dashtype 2 linewidth 1.5 title 'perfect', \
     for [i = 1:last] 'data' index i using 1:2 with linespoints linetype i title columnheader(1)
