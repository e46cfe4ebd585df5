# Defaults. To change one, copy its line into your own settings.prc; `vrcanvas doctor` says where
# that is. Lines that do not start with "vrcanvas-" go to Panda3D.

win-size 1600 900
window-title vrcanvas
multisamples 4
gl-version 3 3
sync-video true
# Panda3D stops drawing after this many OpenGL errors, a VR runtime's too. With -1 it stops at one.
gl-max-errors 1000000000
textures-power-2 none
notify-level fatal
default-directnotify-level error

# Seconds over which a join blends.
vrcanvas-splice-blend 0.3
vrcanvas-playback-speed 1
vrcanvas-playback-loop true
# At a desk, whether the stage scrolls to keep a travelling performer in view.
vrcanvas-stage-follow true
# Whether each motion starts where the last one left the performer, from a rest pose.
vrcanvas-playback-carry-on false
# The same seed gives roaming and guided performers the same choices.
vrcanvas-playback-seed 0
# Whether performers who travel on and on are steered back from the edge of the stage.
vrcanvas-stage-turn-back true
vrcanvas-stage-onion-skins false
# Whether audiences and videos see marionettes' strings and bars.
vrcanvas-stage-strings true
# Seconds on each side that a new key, or a pull on a trail, reaches.
vrcanvas-canvas-falloff 0.5
# How poses hung in the room are blended: radial basis functions, or a power of inverse distance.
vrcanvas-space-radial-basis false
vrcanvas-space-power 2
# Recording on tracks, and playing a puppet: see docs/tracks.md and docs/puppet.md.
vrcanvas-record-tempo 120
vrcanvas-record-count-in 4
vrcanvas-record-metronome false
vrcanvas-record-half-speed false
vrcanvas-record-punch false

# The shot's timeline, and posing: see docs/shot.md and docs/posing.md.
vrcanvas-shot-timecode false
vrcanvas-shot-snap true
vrcanvas-shot-ripple off
vrcanvas-shot-drag trim
vrcanvas-shot-foot-bars false
vrcanvas-shot-ease smooth
vrcanvas-shot-whole-pose true
vrcanvas-shot-joint-limits true
vrcanvas-shot-trail true
vrcanvas-puppet-latch false
vrcanvas-puppet-gain 1
vrcanvas-puppet-viscosity 0
vrcanvas-puppet-springs false
vrcanvas-puppet-leaps true
vrcanvas-puppet-sure-feet true
vrcanvas-puppet-balance 1
vrcanvas-puppet-mouse opposite
# How marionettes move: see docs/marionette.md.
vrcanvas-marionette-weight 1
vrcanvas-marionette-gravity 9.8
vrcanvas-marionette-damping 1
vrcanvas-marionette-stiffness 1
vrcanvas-marionette-follow 0
vrcanvas-marionette-floor 1
vrcanvas-marionette-leverage 2.5
# Guiding a character through a motion graph: see docs/guide.md.
vrcanvas-guide-author false
vrcanvas-guide-preview true
vrcanvas-guide-angle-weight 1
vrcanvas-guide-length-weight 0.5
vrcanvas-guide-look-ahead 3
vrcanvas-guide-canvas false
# Sketched motion: the seconds of a slot and of a swing, and metres a second along a path.
vrcanvas-sketch-slot 3
vrcanvas-sketch-swing 1.2
vrcanvas-sketch-speed 1.1
# Quadrupeds: see docs/gait.md.
vrcanvas-gait-gait 0
vrcanvas-gait-speed 1
vrcanvas-gait-weight 0
vrcanvas-gait-age 0
vrcanvas-gait-danger 0
vrcanvas-gait-steer 0
vrcanvas-gait-frames 0
vrcanvas-gait-fps 60
vrcanvas-gait-by-speed false
vrcanvas-gait-gallop auto
vrcanvas-gait-lead auto
vrcanvas-gait-variety 0.5
vrcanvas-gait-treadmill true
vrcanvas-gait-view skin
vrcanvas-gait-joint-size 1
vrcanvas-gait-bone-size 1
vrcanvas-gait-picture-height 2.2
vrcanvas-gait-picture-along 0
vrcanvas-gait-picture-up 0
vrcanvas-gait-picture-mirror false
# A show's lights, camera, guards and display volume: see docs/show.md.
vrcanvas-stage-backdrop curtain
vrcanvas-light-level 1
vrcanvas-light-hue 35
vrcanvas-light-saturation 0.26
vrcanvas-light-around -42
vrcanvas-light-height 48
vrcanvas-light-fill 1
vrcanvas-light-backdrop 1
vrcanvas-light-pool 3
vrcanvas-camera-mode fixed
vrcanvas-camera-around 0
vrcanvas-camera-height 1.5
vrcanvas-camera-distance 6
vrcanvas-camera-across 0
vrcanvas-camera-upstage 0
vrcanvas-camera-aim 1
vrcanvas-camera-view 32
vrcanvas-sound-level 1
vrcanvas-show-panic-time 2
vrcanvas-show-double-go 0.3
vrcanvas-volume-across 0
vrcanvas-volume-upstage 0
vrcanvas-volume-up 0
vrcanvas-volume-turn 0
vrcanvas-volume-width 4.4
vrcanvas-volume-follow false
# How files opened from inside the studio were written.
vrcanvas-source-units auto
vrcanvas-source-up auto
# What the studio's Export writes: see docs/delivering.md.
vrcanvas-export-what clip
vrcanvas-export-fps same
vrcanvas-export-units same
vrcanvas-export-up same
vrcanvas-export-reduce 0
vrcanvas-export-in-place false
vrcanvas-export-root-motion false
vrcanvas-export-lock-feet false
vrcanvas-export-size 1920x1080
vrcanvas-export-alpha false
vrcanvas-export-strings false
# The microphone: whether it is muted; whose mouth it moves, by number, or 0 for whoever is chosen;
# and milliseconds by which a recorded voice is moved earlier, beyond what the sound card reports.
vrcanvas-voice-mute false
vrcanvas-voice-performer 0
vrcanvas-voice-delay 0
# Where the studio listens, and what it sends: see docs/osc.md. The flags of these names override them.
vrcanvas-osc-port 7770
vrcanvas-osc-more-ports off
vrcanvas-vicon-port off
vrcanvas-listen 127.0.0.1
vrcanvas-allow anyone
vrcanvas-qtm off
vrcanvas-vmc-to off
vrcanvas-joints-to off
vrcanvas-volume-to off
vrcanvas-web off
# Phones' faces: see docs/gear.md. iFacialMocap sends to port 49983, and Live Link Face to 11111.
vrcanvas-face-port off
# The addresses of the phones whose iFacialMocap is to be asked to send.
vrcanvas-ifacialmocap off
# Whether each VMC body drives a performer.
vrcanvas-stage-live-bodies true
vrcanvas-hands-steady false
vrcanvas-hands-left-handed false
vrcanvas-hands-haptics true
vrcanvas-hands-labels true
vrcanvas-room-seated false
vrcanvas-room-timings false
# Pixels in a point of a desk's panels: 1, 1.25, 1.5, 2 or 3; or auto, which follows the window.
vrcanvas-room-panel-size auto
# At a desk, whether files are chosen in the system's dialogs, or in the studio's own browser.
vrcanvas-files-system-dialogs true
# Whether a start with no project begins the tour. Ending the tour turns this off.
vrcanvas-room-tour true
