"""The data sets that `use` can name. Each module here is one, and goes by its name.

A module has `source(settings, addresses, downloads)`. One that is downloaded also has `Addresses`, the type of its
entry in the setting `sources`, and `BY_DEFAULT` if it runs where `use` names none.
"""
