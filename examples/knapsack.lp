\ What to carry. A stove makes each tin worth two more.
Maximize
 worth: 10 tent + 3 rope + tins + [ 4 stove * tins ] / 2
Subject To
 weight: 6 tent + 2 rope + 3 stove + tins <= 14
 shelter: tent + rope >= 1
Bounds
 0 <= tins <= 8
Binary
 tent rope stove
General
 tins
End
