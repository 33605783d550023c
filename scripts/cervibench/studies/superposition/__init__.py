"""Kim et al., Sensors 22(9) 3564, 2022: channels of the acetowhite mask and the original, into ResNet-50."""
