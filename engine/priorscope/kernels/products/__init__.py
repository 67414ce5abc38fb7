"""Posteriors of two independent coordinates, each from its own 1-D kernel.

`pair` chooses. It takes the factors apart where the measurement does not couple them, and uses
`conditioned` where one is a few Gaussians or atoms. Under weak noise it takes a mixture part by part.
`one_piece` answers away from kinks. Otherwise `split_noise` lays a lattice, which `windowed_sum` adds up or,
under one measurement, `diagonal_sum`. Each bounds what it leaves out, and what it cannot vouch for goes to
`hubbard_stratonovich`, which always applies. `lines` shares that integral between the points of a map.
"""
