--- The colours that are not in the pictures, as red, green and blue from 0 to 1.
return {
  text = { 0.78, 0.8, 0.92 },
  faint = { 0.46, 0.46, 0.66 },
  shade = { 0.02, 0.015, 0.07 },
  ship = { 0.35, 0.9, 1 },
  rose = { 1, 0.3, 0.62 },
  gold = { 1, 0.78, 0.3 },
}
