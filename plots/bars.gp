# Bars in clusters. $data: series, cluster, value, low, high. A value of 0 means wrong data.

width = 0.84 / series_count
place(s, cluster) = cluster + (s - (series_count + 1) / 2.0) * width

stats [*:*][*:*] $data using 5 nooutput
set xrange [0.5:tick_count + 0.5]
set yrange [0:STATS_max > 0 ? STATS_max * 1.14 : 1]
set xtics () scale 0
do for [t = 1:tick_count] { set xtics add (literal(tick[t]) t) }
set grid ytics linecolor rgb '#dddddd' linetype 1
set boxwidth width * 0.92

# After eight series the colours repeat, so the fill changes.
do for [s = 1:series_count] { set style line s linecolor rgb colour(s) }
plot for [s = 1:series_count] $data using ($1 == s ? place(s, $2) : NaN):3 \
         with boxes linestyle s fillstyle solid 1.0 / (1 + (s - 1) / 8) ** 1.5 title series[s], \
     $data using (place($1, $2)):($3 > 0 ? $4 : NaN):(0):($5 - $4) with vectors arrowstyle 1 notitle, \
     $data using (place($1, $2)):5:($3 > 0 ? sprintf($3 < 1000 ? '%.3g' : '%.0f', $3) : 'wrong data') \
         with labels left rotate by 90 offset 0, 0.3 font ',9' notitle
