# The simulated efficiency by the number of workers.
set terminal svg size 760, 360 font 'sans-serif,12' background 'white' noenhanced
set datafile separator tab
stats data using 1:4 nooutput
set title sprintf('A simulation of split at N = %d, on unit times sampled on %s', STATS_max_x, cpu)
set border 3
set tics nomirror
set grid ytics linetype 1 linecolor '#dddddd'
set key bottom left Left reverse
set xlabel 'workers'
set logscale x 2
set ylabel 'time spent counting'
set format y '%g%%'
set yrange [(STATS_min_y < 0.9 ? 100 * STATS_min_y - 2 : 90) : 100.5]

plot data using 2:(100 * $3) with linespoints pointtype 7 linewidth 2 linecolor '#1f6fb4' \
       title 'median trial', \
     '' using 2:(100 * $4) with lines dashtype 2 linecolor '#777777' title 'worst trial'
