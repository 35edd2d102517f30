"""From a stencil to a file that cuts: tracing, repair, checks, order and writers."""
