"""Conway's Life and its relatives. Imports point down this list.

batch/                      many small worlds in one texture
model.py, marked_model.py   the Model, and its variants that keep History's and Super's marks
gpu/                        the engines on the GPU, and their steppers
describe/                   colours, legends and words
reference/                  the engines in numpy, which the GPU must equal
rules/                      what a rule is, its notations, and rule tables
"""
