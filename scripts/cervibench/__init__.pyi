from .images import read_image as read_image
