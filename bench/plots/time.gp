# Time against N, with a line for each solver.
stats 'data' index 1:last using 1 name 'X' nooutput
stats 'data' index 1:last using 2 name 'Y' nooutput
set xrange [X_min - 0.4 : X_max + 0.4]
set yrange [Y_min / (Y_max < 30 * Y_min ? 5 : 2) : Y_max * (Y_max < 30 * Y_min ? 5 : 2)]
set xlabel 'N, the size of the board'
set xtics 1
set terminal svg size 960, 460 font 'sans-serif,14' background 'white' noenhanced
set logscale y
set ylabel 'time (lower is faster)'
set ytics ('1 us' 1e-6, '10 us' 1e-5, '0.1 ms' 1e-4, '1 ms' 1e-3, '10 ms' 0.01, '0.1 s' 0.1, '1 s' 1, \
           '10 s' 10, '1 min' 60, '10 min' 600, '1 hour' 3600, '1 day' 86400)
set grid ytics linetype 100
plot for [i = 1:last] 'data' index i using 1:2 with linespoints linetype i title columnheader(1)
