# A bar for each rate: its name, its value, the value in words, and a colour.
stats 'data' index 1 using 2 nooutput
set terminal svg size 860, 70 + 42 * STATS_records font 'sans-serif,14' background 'white' noenhanced
set border 2
unset xtics
unset key
set ytics scale 0
set xrange [0 : STATS_max * 1.3]
set yrange [STATS_records - 0.4 : -0.6]
set style fill solid noborder
plot 'data' index 1 using 2:0:(0):2:($0 - 0.33):($0 + 0.33):4 with boxxyerror linecolor variable, \
     '' index 1 using 2:0:3:ytic(1) with labels left offset 1, 0
