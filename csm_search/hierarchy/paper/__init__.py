"""The models of Ohishi, Itou, Takeda and Fujii."""
