# What every plot shares. dsbench defines these first: format, image_height, heading, source,
# x_label, y_label, the arrays series and tick with series_count and tick_count, and $data.

# noenhanced: an underscore in a label is no subscript.
if (format eq 'png') {
    set terminal pngcairo size 1000,image_height noenhanced font 'sans,11' background 'white'
} else {
    set terminal svg size 1000,image_height noenhanced font 'sans-serif,13' background 'white'
}

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
array colours[8] = [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0xf0e442, 0x555555]
colour(s) = colours[(s - 1) % 8 + 1]

# A tic's label is a format, so a text goes through this first.
literal(text) = strstrt(text, '%') == 0 ? text : \
                text[1:strstrt(text, '%')] . '%' . literal(text[strstrt(text, '%') + 1:*])

# The heading is centred on the picture, since a wide key would push a title off its edge.
set title ' ' font ',15'
set label 2 heading at screen 0.5, screen 1 - 26.0 / image_height center font ',15'
# A long source line gets smaller type, so that its credit or warning stays in the picture.
source_font = sprintf(',%.1f', strlen(source) > 145 ? 9.0 * 145 / strlen(source) : 9)
set label 1 source at screen 0.01, screen 14.0 / image_height font source_font textcolor rgb '#444444'
set xlabel x_label
set ylabel y_label
set bmargin 5.5
set border 3
set tics nomirror out
set key outside right top Left reverse samplen 1.5
# Whiskers are arrows with flat heads: error bars would blank a disc around each point.
set style arrow 1 heads size screen 0.003, 90 fixed linecolor 'black'
