# What all the pictures share. The file `data` comes from series.jq.
stats 'data' index 0 using (heading = strcol(1), 0) nooutput
stats 'data' using (last = column(-2)) nooutput
set terminal svg size 860, 460 font 'sans-serif,14' background 'white' noenhanced
set label heading at screen 0.5, 1 center offset 0, -1.2
set tmargin 3
set border 3
set tics nomirror
set linetype 100 linecolor '#e3e3e3'
set key outside right top Left reverse samplen 2 spacing 1.3 maxcolumns 1

# Okabe and Ito's colours, which the colour-blind can tell apart too.
colours = '#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #000000 #999999'
do for [i = 1:8] { set linetype i linecolor rgb word(colours, i) linewidth 2.5 pointtype 7 pointsize 0.6 }
set linetype cycle 8
