from .decoding import read_image as read_image
