"""A map, seen as a lit surface. It is projected to ordinary marks, so it needs no OpenGL."""
