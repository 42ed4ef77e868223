"""python -m wells.sample_wells FOLDER [--wells N] [--days N] [--seed N] [--gzip]"""

import typer

from .generator import write_field

typer.run(write_field)
