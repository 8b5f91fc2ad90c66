# Verdicts by width and alignment. $data: alignment, row, ratio (0 if there is none), and the place
# in series of the square's three texts: verdict, chosen, rival. Each row has two texts in tick.
# Each square spells its verdict out, so nothing rests on colour.

fill(name) = name eq 'wrong-data' ? 0xcc79a7 : name eq 'contradicted' ? 0xf0b23c : \
             name eq 'confirmed' ? 0xb9def5 : name eq 'tie' ? 0xe4e4e4 : 0xffffff
column_of(alignment) = log(alignment) / log(2)
versus(rival) = rival eq '' ? '' : 'vs ' . rival
rows = tick_count / 2
ratio_text(ratio) = ratio > 0 ? sprintf('  %.2f', ratio) : ''
type_size(points) = sprintf(',%g', format eq 'png' ? points : 1.25 * points)

set xrange [-0.5:4.5]
set yrange [rows + 0.5:0.5]
set xtics () scale 0
do for [c = 0:4] { set xtics add (sprintf('aligned by %d', 2**c) c) }
set ytics () scale 0
do for [r = 1:rows] { set ytics add (tick[2 * r - 1] . "\n" . tick[2 * r] r - 0.1) }
set xlabel x_label font type_size(9) offset -5, 0
set lmargin at screen 0.135
set rmargin at screen 0.995
set border 0
unset key

# Lines 1 and 2 of a square name its instructions, in smaller type where they are long.
line_text(place, line) = line == 1 ? series[int(place) + 1] : versus(series[int(place) + 2])
sized(text, long) = (strlen(text) > 26) == long ? text : ''

plot $data using (column_of($1)):2:(0.49):(0.47):(fill(series[int($4)])) \
         with boxxyerror fillstyle solid border rgb '#888888' fillcolor rgb variable, \
     $data using (column_of($1)):($2 - 0.25):(series[int($4)] . ratio_text($3)) with labels, \
     for [line = 1:2] for [long = 0:1] \
         $data using (column_of($1)):($2 - 0.2 + 0.24 * line):(sized(line_text($4, line), long)) \
         with labels font type_size(8 - long)
