# Verdicts by width and alignment. $data: alignment, row, verdict, ratio (0 if there is none).
# Each square spells its verdict out, so nothing rests on colour.

fill(name) = name eq 'wrong-data' ? 0xcc79a7 : name eq 'contradicted' ? 0xe69f00 : \
             name eq 'confirmed' ? 0x9fd3f2 : name eq 'tie' ? 0xdddddd : 0xffffff
column_of(alignment) = log(alignment) / log(2)

set xrange [-0.5:4.5]
set yrange [tick_count + 0.5:0.5]
set xtics ('1' 0, '2' 1, '4' 2, '8' 3, '16' 4) scale 0
set ytics () scale 0
do for [t = 1:tick_count] { set ytics add (tick[t] t) }
set border 0
unset key

plot $data using (column_of($1)):2:(0.48):(0.45):(fill(series[int($3)])) \
         with boxxyerror fillstyle solid border rgb '#888888' fillcolor rgb variable, \
     $data using (column_of($1)):2:(series[int($3)] . ($4 > 0 ? sprintf('  %.2f', $4) : '')) \
         with labels
