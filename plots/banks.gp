# Lanes against banks, with a panel for each of `series`. $data: mark, left, right, bottom, top, number.
# Marks: 0 a group and its ways, 1 a band across the banks of a collision, 2 a clean lane, 3 one that
# collides, 4 a misaligned one, 5 a lane's number, 6 a bank's number, 7 a panel's title.

only(mark, value) = $1 == mark ? value : NaN
boxes(mark) = sprintf('$data using (only(%d, $2)):4:2:3:4:5 with boxxyerror', mark)
ways(count) = count > 1 ? sprintf('%d ways', count) : count == 1 ? 'clean' : ''
clean = boxes(2)
colliding = boxes(3)
misaligned = boxes(4)
bands = boxes(1)
groups = boxes(0)

stats $data using 3:4 nooutput
set xrange [-0.03 * STATS_max_x:STATS_max_x]
set yrange [STATS_min_y - 2:STATS_min_y + 42 * series_count - 4]
set border 0
unset tics
set bmargin 4
set key at screen 0.98, screen 30.0 / image_height right top horizontal maxrows 1 samplen 1.5 font ',10'
set style fill solid border rgb 'white'

plot @bands fillstyle solid noborder fillcolor rgb '#fbe3c8' notitle, \
     @clean fillcolor rgb colour(5) title 'no collision', \
     @colliding fillcolor rgb colour(6) title 'collides', \
     @misaligned fillstyle pattern 2 border rgb colour(4) fillcolor rgb colour(4) title 'misaligned', \
     @groups fillstyle empty linecolor rgb '#888888' notitle, \
     $data using (only(0, ($2 + $3) / 2)):($5 + 1.2):(ways($6)) with labels font ',10' notitle, \
     $data using (only(5, $2 + 0.5)):($4 - 1.1):(sprintf('%d', $6)) with labels font (format eq 'png' ? ',6' : ',8') notitle, \
     $data using (only(6, 0)):(($4 + $5) / 2):(sprintf('%d ', $6)) with labels right font ',9' notitle, \
     $data using (only(7, 0)):($5 + 4):($1 == 7 ? series[int($6)] : '') with labels left notitle
