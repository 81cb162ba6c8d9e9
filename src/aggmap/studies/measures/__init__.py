"""The computations behind the built-in studies. Planning imports none of them: they are heavy."""
