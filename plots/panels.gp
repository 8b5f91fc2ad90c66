# Bars that lie flat, for many or long names, in a panel for each series with its own scale.
# $data: series, name, value, low, high. A value of 0 means wrong data.

longest = 0
do for [t = 1:tick_count] { longest = strlen(tick[t]) > longest ? strlen(tick[t]) : longest }
names = 0.03 + 0.0075 * longest < 0.55 ? 0.03 + 0.0075 * longest : 0.55
width = (0.99 - names) / series_count
# A panel's title is broken where it would run into the next.
broken(text) = strlen(text) * 0.0075 < width || strstrt(text, ', ') == 0 ? text : \
               text[1:strstrt(text, ', ') - 1] . "\n" . text[strstrt(text, ', ') + 2:*]

set label 3 y_label at screen (1 + names) / 2, screen 46.0 / image_height center
unset xlabel
unset ylabel
unset key
set tmargin at screen 1 - 96.0 / image_height
set bmargin at screen 86.0 / image_height
set yrange [tick_count + 0.6:0.4]
set ytics () scale 0 font ',10'
do for [t = 1:tick_count] { set ytics add (literal(tick[t]) t) }
set grid xtics ytics linecolor rgb '#e8e8e8' linetype 1
set style arrow 1 heads size screen 0.002, 90 fixed linecolor 'black'

set multiplot
do for [s = 1:series_count] {
    stats [*:*][*:*] $data using ($1 == s ? $5 : 0) nooutput
    top = STATS_max > 0 ? STATS_max : 1
    set xrange [0:top * (1 + 0.04 / width)]
    set xtics 2 ** ceil(log(top / (width * 14)) / log(2)) font ',9'
    set lmargin at screen names + (s - 1) * width
    set rmargin at screen names + s * width - 0.02
    set title broken(series[s]) font ',11' offset 0, -0.5
    plot $data using ($1 == s ? $3 / 2 : NaN):2:($3 / 2):(0.36) \
             with boxxyerror fillstyle solid noborder linecolor rgb colour(s), \
         $data using ($1 == s && $5 > $4 ? $4 : NaN):2:($5 - $4):(0) with vectors arrowstyle 1, \
         $data using ($1 == s ? $5 : NaN):2:($3 > 0 ? sprintf($3 < 1000 ? '%.3g' : '%.0f', $3) : 'wrong data') \
             with labels left offset 0.4, 0 font ',9'
    unset label
    unset ytics
    set ytics 1 scale 0 format ''
}
unset multiplot
