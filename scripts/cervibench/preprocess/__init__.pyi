from .channels import mask_image as mask_image
from .channels import superpose as superpose
from .equalization import ahe as ahe
from .radon import finite_radon as finite_radon
from .radon import inverse_ridgelet as inverse_ridgelet
from .radon import ridgelet as ridgelet
from .registration import register as register
from .wavelet import denoise as denoise
