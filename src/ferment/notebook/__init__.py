"""The live widget that `World.widget` returns. It is built on anywidget, which only this package imports.

The browser sets the pace. It sends a *request* with what the user has done, and the kernel applies that, steps the
world if it is playing, and answers with a picture. Only then does the browser send another. So the kernel is free
between two pictures, a slow link is never flooded, and a page that is closed costs nothing.

player.py   the world's side: playing, resetting, the camera and the brushes. It knows no Jupyter
history.py  the rows of the plots
widget.py   the messages, and the still picture that a saved notebook keeps
widget.js   the controls. The legend and the plots are those of a recorded page, from `view/web/`
"""
