# A sweep. $data: series, x, value, low, high. A value of 0 means wrong data.

stats [*:*][*:*] $data using 2:5 nooutput
span = STATS_max_x - STATS_min_x
margin = span > 0 ? span * 0.03 : 1
set xrange [STATS_min_x - margin:STATS_max_x + margin]
set yrange [0:STATS_max_y > 0 ? STATS_max_y * 1.1 : 1]
# Powers of two, since that is where LDS effects fall.
set xtics span > 16 ? 2 ** ceil(log(span / 16.0) / log(2)) : 1
set grid xtics ytics linecolor rgb '#dddddd' linetype 1

# Shapes tell the series apart without colour, and shrink so that equal values stay visible.
array shapes[6] = [6, 4, 8, 12, 10, 14]
do for [s = 1:series_count] {
    set style line s linecolor rgb colour(s) linewidth 1.6 pointtype shapes[(s - 1) % 6 + 1] \
        pointsize 1.1 - 0.2 * ((s - 1) % 3)
}
set datafile missing NaN
plot for [s = 1:series_count] $data using 2:($1 == s && $3 > 0 ? $3 : NaN) \
         with linespoints linestyle s title series[s], \
     $data using 2:($3 > 0 ? $4 : NaN):(0):($5 - $4) with vectors arrowstyle 1 notitle, \
     $data using 2:3:($3 > 0 ? '' : 'wrong data') \
         with labels left rotate by 90 offset 0, 0.3 font ',9' notitle
