# Defaults. To change one, copy its line into your own settings.prc; `vrcanvas doctor` says where
# that is. Lines that do not start with "vrcanvas-" go to Panda3D.

win-size 1600 900
window-title vrcanvas
multisamples 4
gl-version 3 3
textures-power-2 none
notify-level fatal
default-directnotify-level error

# Seconds over which a join blends.
vrcanvas-splice-blend 0.3
vrcanvas-playback-speed 1
vrcanvas-playback-loop true
# At a desk, whether the stage scrolls to keep a travelling performer in view.
vrcanvas-stage-follow true
# How files opened from inside the studio were written.
vrcanvas-source-units auto
vrcanvas-source-up auto
vrcanvas-hands-left-handed false
vrcanvas-hands-haptics true
vrcanvas-room-seated false
