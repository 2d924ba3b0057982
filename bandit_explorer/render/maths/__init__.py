"""From LaTeX to SVG: `dialect` rewrites it, latex2mathml reads it, and ziamath lays it out.

Between those two libraries, `mathml` and `atoms` apply the rules of TeX that they lack.
"""
