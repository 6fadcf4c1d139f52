# Time against N, with a line for each solver.
stats 'data' index 1:last using 1:2 nooutput
set xrange [STATS_min_x - 0.4 : STATS_max_x + 0.4]
set yrange [STATS_min_y / 2 : STATS_max_y * 2]
set xlabel 'N, the size of the board'
set xtics 1
set logscale y
set ylabel 'time (lower is faster)'
set ytics ('1 us' 1e-6, '10 us' 1e-5, '0.1 ms' 1e-4, '1 ms' 1e-3, '10 ms' 0.01, '0.1 s' 0.1, '1 s' 1, \
           '10 s' 10, '1 min' 60, '10 min' 600, '1 hour' 3600, '1 day' 86400)
set ytics add (sprintf('%.2g s', STATS_max_y) (STATS_max_y < 10 * STATS_min_y ? STATS_max_y : 1e9))
set grid ytics linetype 100
plot for [i = 1:last] 'data' index i using 1:2 with linespoints linetype i title columnheader(1)
