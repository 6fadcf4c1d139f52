# The time of the colour split and of its baseline by N. Hollow points are projections.
set terminal svg size 760, 440 font 'sans-serif,12' background 'white' noenhanced
set datafile separator tab
set title 'Time to count on one thread: '.cpu
set border 3
set tics nomirror
set grid ytics linetype 1 linecolor '#dddddd'
set key top left Left reverse
set xlabel 'N (hollow points are projected from a sample)'
set xtics 1
set logscale y
set ytics ('0.1 s' 0.1, '1 s' 1, '1 min' 60, '1 hour' 3600, '1 day' 86400, '1 month' 2629800, \
           '1 year' 31557600, '10 years' 315576000)

size(unused) = int(word(strcol(1), 4))
isas = system("cut -f 2 '".data."' | awk '!seen[$0]++'")
colours = '#1f6fb4 #1b9e77'
hollow(how) = strstrt(strcol(how), 'projected') > 0 ? size(0) : NaN
stats [*:*][*:*] data using (size(0)) nooutput
set xrange [STATS_min - 0.5 : STATS_max + 0.5]

plot data using (size(0)):6 with linespoints pointtype 7 linewidth 2 linecolor '#777777' \
       title 'scalar_split (baseline)', \
     for [i = 1:words(isas)] "< awk -F '\\t' '$2 == \"".word(isas, i)."\"' '".data."'" \
       using (size(0)):3 with linespoints pointtype 7 linewidth 2 linecolor rgb word(colours, i) \
       title 'split, '.word(isas, i), \
     data using (hollow(7)):6 with points pointtype 7 pointsize 0.6 linecolor 'white' notitle, \
     data using (hollow(4)):3 with points pointtype 7 pointsize 0.6 linecolor 'white' notitle
