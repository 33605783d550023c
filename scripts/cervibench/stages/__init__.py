"""Running a function on each image, with a file per image as its cache."""
